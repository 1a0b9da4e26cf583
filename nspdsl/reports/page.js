// A notebook runs this once for each result, and one set of listeners serves them all.
if (!window.nspdslListens) {
  window.nspdslListens = true;

  const light = (event) => {
    document.querySelectorAll(".nspdsl .lit").forEach((each) => each.classList.remove("lit"));
    const source = event.target.closest?.(".nspdsl [data-key]");
    const places = source?.closest(".result").querySelectorAll(`[data-key="${CSS.escape(source.dataset.key)}"]`);
    places?.forEach((place) => {
      place.classList.add("lit");
      const text = place.closest(".text");
      if (text && !text.contains(source)) {
        const top = place.getBoundingClientRect().top - text.getBoundingClientRect().top;
        if (top < 0 || top > text.clientHeight - 20) text.scrollTop += top - text.clientHeight / 2;
      }
    });
  };

  const filter = (event) => {
    const list = event.target.closest?.(".nspdsl .list");
    if (!list) return;
    const words = list.querySelector("input").value.toLowerCase().split(/\s+/);
    const group = list.querySelector("select").value;
    const items = [...list.querySelectorAll("details")];
    for (const item of items) {
      const text = item.textContent.toLowerCase();
      const isInGroup = !group || JSON.parse(item.dataset.groups).includes(group);
      item.hidden = !(isInGroup && words.every((word) => text.includes(word)));
    }
    list.querySelector("output").value = `${items.filter((item) => !item.hidden).length} shown`;
  };

  document.addEventListener("mouseover", light);
  document.addEventListener("focusin", light);
  document.addEventListener("input", filter);
}
