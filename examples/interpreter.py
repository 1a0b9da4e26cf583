"""The interpreter as a library: exact values, programs over a text, and NULL with its reason."""

import nspdsl
from nspdsl.printing import format_value

print(nspdsl.run("add(0.1,0.2)=0.3"))

growth = nspdsl.compile("mul(div(diff(N2,N1),N1),100)")
for before, after in (40, 50), (3, 4), (0, 7):
    result = growth({"N1": before, "N2": after})
    print(result.reason if isinstance(result, nspdsl.Null) else f"{format_value(result)}%")

prepared = nspdsl.prepare(passage="The siege began on 8 September 1941 and ended on 27 January 1944.")
print(prepared.text)
print(nspdsl.run("day(diff(N2,N1))", prepared), "days")
