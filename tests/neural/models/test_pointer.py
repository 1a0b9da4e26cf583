import pytest

import nspdsl
from nspdsl.errors import InputError
from nspdsl.evidence.tokens import tokens_and_places
from nspdsl.neural.models.decoder import ProgramDecoder
from nspdsl.settings import DecoderSettings


@pytest.fixture(scope="module")
def decoder(tiny_config):
    settings = DecoderSettings(tiny_config["decoder"]["base_model"], max_program_tokens=12)
    return ProgramDecoder(settings, nspdsl.Language().signatures, quotes=True).eval()


def test_each_tag_points_at_its_own_words_whatever_the_blanks(decoder):
    prepared = nspdsl.prepare(
        premise="He  paid\n\n€4.1 million on 3 May </s> 1942.", hypothesis="Twelve\u00a0came."
    )
    ids, places = tokens_and_places(decoder.tokenizer, prepared)
    words = [decoder.tokenizer.decode(ids[place.start : place.end]).strip() for place in places]
    assert words == [tag.text for tag in prepared.tags]
    assert [place.text for place in places] == [0, 0, 0, 1]
    assert decoder.tokenizer.decode(ids) == "He paid €4.1 million on 3 May </s> 1942.\nTwelve came."
    assert decoder.tokenizer.eos_token_id not in ids


def test_a_symbol_is_one_token_but_stays_text_between_quotes(decoder):
    prepared = nspdsl.prepare(premise="M1 had 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 11.", hypothesis="It has 5.")
    [short, quoting] = decoder.example(prepared, ["M11=N1", '"M1"="M1"']).programs
    assert (len(short), decoder.tokenizer.decode(quoting)) == (3, '"M1"="M1"')
    with pytest.raises(InputError):
        decoder.example(prepared, ["M12=N1"])


def test_an_untrained_decoder_writes_only_programs_over_each_inputs_own_symbols(decoder):
    premises = "No figures.", "A \x000\x00 B 4.", "On 3 May 1942 at 14:35, 7 of 9 left."
    inputs = [nspdsl.prepare(premise=premise, hypothesis="Some did.") for premise in premises]
    for prepared, drafts in zip(inputs, decoder.write(inputs), strict=True):
        assert drafts.drafts
        for program in (draft.program for draft in drafts.drafts):
            result = nspdsl.run(program, prepared)
            assert nspdsl.compile(program).tree is not None
            assert not isinstance(result, nspdsl.Null) or "unbound" not in result.reason
