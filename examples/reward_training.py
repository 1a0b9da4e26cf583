"""Samples constrained programs, and rewards those that run to the answer. Needs the `neural` extra."""

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import nspdsl
from nspdsl.neural import ProgramConstraint

PROBLEMS = {"Ann had 9 pens and lost 4.": 5, "A tank held 50 litres, but 12 leaked out.": 38}
FORMS = "add(N1,N2)", "diff(N1,N2)", "mul(N1,N2)"
SAMPLES, MOST_TOKENS = 8, 12

torch.manual_seed(0)
tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
model = AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
optimizer = torch.optim.AdamW(model.parameters(), 3e-4)
inputs = [nspdsl.prepare(passage=passage) for passage in PROBLEMS]
batch = tokenizer([each.text for each in inputs], padding=True, return_tensors="pt")
constraint = ProgramConstraint(tokenizer, inputs, MOST_TOKENS, result_type="number", allow_null=False)


def reinforce(labels: torch.Tensor, weights: torch.Tensor) -> None:
    """`labels` has the same number of programs for each input, one input after another."""
    labels = labels.masked_fill(labels == tokenizer.pad_token_id, -100)
    repeated = {name: rows.repeat_interleave(len(labels) // len(inputs), 0) for name, rows in batch.items()}
    losses = constraint.loss(model(**repeated, labels=labels).logits, labels, reduction="none")
    (losses.sum(1) * weights).mean().backward()
    optimizer.step()
    optimizer.zero_grad()


# Sampling needs a start: the model first learns to write each form, but not which one fits.
forms = tokenizer(list(FORMS) * len(inputs), padding=True, return_tensors="pt").input_ids
for _ in range(10):
    reinforce(forms, torch.ones(len(forms)))

for step in range(1, 9):
    sampled = model.generate(
        **batch,
        logits_processor=[constraint],
        max_new_tokens=MOST_TOKENS,
        do_sample=True,
        num_return_sequences=SAMPLES,
    )[:, 1:]
    rewards = torch.tensor(
        [
            [nspdsl.run(program, prepared) == answer for program in tokenizer.batch_decode(own, True)]
            for own, prepared, answer in zip(sampled.split(SAMPLES), inputs, PROBLEMS.values(), strict=True)
        ]
    ).float()
    print(f"step {step}: reward {rewards.mean():.2f}")
    reinforce(sampled, (rewards - rewards.mean(1, keepdim=True)).flatten())
