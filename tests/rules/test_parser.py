import pytest

from nspdsl.errors import InputError, LimitError
from nspdsl.rules import GrammarError, Theory, prove


@pytest.mark.parametrize(
    ("context", "claim"),
    [
        ("Bob is red. Bob is kind. Red, kind things are big.", "Bob is big."),
        ("Bob is red and kind. All red, kind people are not big.", "Bob is not big."),
        ("Bob is red. If someone is red and not cold then they are big.", "Bob is big."),
        (
            "The bus driver watches the bald eagle. If something watches the bald eagle then it is calm.",
            "The bus driver is calm.",
        ),
        ("Zoë is odd. If someone is odd then they carry Mary Jane.", "Zoë carries Mary Jane."),
        (
            "The wire is hot. If the wire is hot then the current runs through the bell.",
            "The current runs through the bell.",
        ),
        ("Al is an owl. If someone is an owl and not hurt then they can fly.", "Al can fly."),
        ("Al is a kiwi. If someone is a kiwi, then they can't fly.", "Al cannot fly."),
        ("All men are mortal. Socrates is a man.", "Socrates is mortal."),
        ("Ponies are horses. Every horse eats grass. Star is a pony.", "Star eats grass."),
        (
            "Luna is a cat. A cat is an animal. Luna is cute. If an animal is cute then Bob likes it.",
            "Bob likes Luna.",
        ),
        ("Al owns the car. If someone owns something then they like it.", "Al likes the car."),
        ("The dogs chase the cat. If something chases the cat then it barks.", "The dogs bark."),
        (
            "Bob is in the hall. If Bob is in the hall then he is afraid of the dark.",
            "Bob is afraid of the dark.",
        ),
        ("Bob doesn’t have the key. If someone does not have the key then they wait.", "Bob waits."),
        ("Birds can fly. James is a bird. If James can fly then Al is glad.", "Al is glad."),
        ("Cats like Al. Tom is a cat.", "Tom likes Al."),
        ("Bob is red. Red things are big, kind and nice.", "Bob is nice."),
        ("Tom is a cat. Cats are small and afraid of the dark.", "Tom is afraid of the dark."),
        ("Tom is a cat. Cats are small and live in the hall.", "Tom lives in the hall."),
        ("Al is a bird. Birds are small and fly. If something flies then it is free.", "Al is free."),
        ("The dog chases cats. If something chases cats then it is bad.", "The dog is bad."),
        ("The dogs chase cats. If something chases cats then it is bad.", "The dogs are bad."),
        ("The sports car is red. Every red thing is fast.", "The sports car is fast."),
        ("Bob likes Al. If someone likes anyone then they are kind.", "Bob is kind."),
        ("Bob is red. Al is big. If someone is red then they like everyone.", "Bob likes Al."),
        ("Everyone is busy. Al is red.", "Al is busy."),
        ("- bob is red\n- if someone is red then they are big\n", "bob is big"),
        ("1. Bob is\nred.\r\n2. All\u00a0red things are big.", "Bob is big?"),
    ],
)
def test_the_claim_is_proved(context, claim):
    conclusion = prove(context, claim)
    assert conclusion.label and conclusion.is_proved


@pytest.mark.parametrize(
    ("sentence", "culprit"),
    [
        ("Bob is red or blue.", '"or"'),
        ("Bob is never red.", '"never"'),
        ("If Bob is red.", "the end"),
        ("Gary is feeling blue because he is sad.", '"blue"|"because"'),
        ("Bob is red; Al is big.", '";"'),
        ("It is red.", "refers to nothing"),
        ("Someone is red.", "who or what"),
        ("If someone is red then they like something.", "who or what"),
        ("If someone does not like anything then they are sad.", 'deny "anything"'),
        ("If everyone is red then Bob is sad.", 'about "everyone"'),
        ("Bob does not like everything.", "which"),
        ("Bob likes Al and Jo.", "no fact or rule"),
        ("Bob can swim and fly.", "no fact or rule"),
        ("Bob is in Leeds and York.", '"York" a clause'),
        ("Cats do not swim and fly.", '"fly" a clause'),
        ("The dog chases big red cats.", '"cats" may be the verb'),
    ],
)
def test_a_sentence_outside_the_grammar_is_quoted_and_never_skipped(sentence, culprit):
    with pytest.raises(GrammarError, match=culprit) as error:
        prove(f"Al is big. {sentence} Al is red.", "Al is big.")
    assert f'"{sentence}"' in str(error.value)


@pytest.mark.parametrize("claim", ["", "Al is big. Al is red.", "Big things are red."])
def test_a_claim_is_one_fact(claim):
    with pytest.raises(InputError, match="one fact"):
        prove("Al is big.", claim)


def test_a_long_sentence_is_refused():
    with pytest.raises(LimitError, match="100 words"):
        prove("Al is " + "big and " * 60 + "red.", "Al is red.")


@pytest.mark.parametrize(
    ("text", "negation"),
    [
        ("The cat chases the bald eagle.", "The cat does not chase the bald eagle."),
        ("Al watches Mary Jane.", "Al does not watch Mary Jane."),
        ("Al has the key.", "Al does not have the key."),
        ("Al carries a bag.", "Al does not carry a bag."),
        ("Al is not an owl.", "Al is an owl."),
        ("Al does not kiss Bo.", "Al kisses Bo."),
        ("Al can fly.", "Al cannot fly."),
        ("The dogs chase Al.", "The dogs do not chase Al."),
    ],
)
def test_a_node_is_written_in_english_with_its_negation(text, negation):
    [node] = prove(text, text).proof
    assert (node.text, node.negation) == (text, negation)


@pytest.mark.parametrize(
    ("rule", "opposite"),
    [
        ("If someone needs the tiger then the tiger sees the cat.", "the tiger does not see the cat."),
        ("If someone is not red then they chase Al.", "they do not chase Al."),
        ("If Al is red, then Al is an owl.", "Al is not an owl."),
        ("If Al is red then Al can fly.", "Al cannot fly."),
        ("All red, kind things are big.", "All red, kind things are not big."),
    ],
)
def test_a_rule_and_its_negation_differ_only_in_the_conclusion(rule, opposite):
    negation = "".join(rule.rpartition("then ")[:2]) + opposite
    assert [Theory(text).rules[0].negation for text in (rule, negation)] == [negation, rule]
