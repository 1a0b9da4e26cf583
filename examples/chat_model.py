"""Holds a chat model to valid programs, with a prompt from `describe()`. Needs the `neural` extra.

So small a model often picks the wrong program. Give a larger one's name as the argument.
"""

import sys

from transformers import AutoModelForCausalLM, AutoTokenizer

import nspdsl
from nspdsl.neural import ProgramConstraint

MOST_TOKENS = 16


def main(name: str = "HuggingFaceTB/SmolLM2-135M-Instruct") -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    solved = nspdsl.prepare(passage="Ann had 12 pens and lost 5.", question="How many are left?")
    asked = nspdsl.prepare(passage="Tom had 90 stamps and sold 34.", question="How many are left?")
    messages = [
        {"role": "system", "content": f"Answer with one program.\n{nspdsl.Language().describe()}"},
        {"role": "user", "content": solved.text},
        {"role": "assistant", "content": "diff(N1,N2)"},
        {"role": "user", "content": asked.text},
    ]
    prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
    constraint = ProgramConstraint(tokenizer, [asked], MOST_TOKENS, result_type="number", allow_null=False)
    [output] = model.generate(**prompt, logits_processor=[constraint], max_new_tokens=MOST_TOKENS)
    program = tokenizer.decode(output[prompt.input_ids.shape[1] :], skip_special_tokens=True)
    print(program, "=", nspdsl.run(program, asked))


if __name__ == "__main__":
    main(*sys.argv[1:])
