import pytest

import tagger
from tagger.api.detection import guess_language

SENTENCES = {
    "en": "The old ferry leaves the harbour every morning before the shops open.",
    "de": "Die alte Fähre verlässt jeden Morgen den Hafen, bevor die Läden öffnen.",
    "es": "El viejo barco sale del puerto cada mañana antes de que abran las tiendas.",
    "fr": "Le vieux bac quitte le port chaque matin avant que les magasins ouvrent.",
    "it": "Il vecchio traghetto lascia il porto ogni mattina prima che aprano i negozi.",
    "nl": "De oude veerboot verlaat elke ochtend de haven voordat de winkels opengaan.",
    "pt": "O velho barco sai do porto todas as manhãs, antes de as lojas abrirem.",
    "ru": "Старый паром каждое утро выходит из гавани ещё до открытия магазинов.",
    "zh": "那艘旧渡轮每天早上在商店开门之前就离开了港口。",
}
OTHERS = {
    "Catalan": "El vell vaixell surt del port cada matí abans que obrin les botigues.",
    "Polish": "Stary prom wypływa z portu każdego ranka, zanim otworzą się sklepy.",
    "Turkish": "Eski vapur her sabah dükkânlar açılmadan önce limandan ayrılır.",
    "Ukrainian": "Старий пором щоранку виходить із гавані ще до відкриття крамниць.",
    "Swedish": "Den gamla färjan lämnar hamnen varje morgon innan affärerna öppnar.",
    "Japanese": "古いフェリーは毎朝、店が開く前に港を出ます。",
}


@pytest.mark.parametrize(("code", "text"), SENTENCES.items())
def test_a_sentence_in_a_bundled_language(code, text):
    assert tagger.detect_language(text) == tagger.detect_language(text.upper()) == code
    assert guess_language(text * 3).is_plain


@pytest.mark.parametrize(("name", "text"), OTHERS.items())
def test_another_language_is_named_and_gets_no_model(name, text):
    assert tagger.detect_language(text) is None
    assert guess_language(text).name == name


@pytest.mark.parametrize("text", ["", " \n", "12 345,6", "👍", "https://example.org/news", "<br>"])
def test_a_text_without_words_has_no_language(text):
    assert guess_language(text).code is None


@pytest.mark.parametrize("text", ["ok", "Super", "x \ud800"])
def test_a_word_that_could_be_anything_follows_the_texts_around_it(text):
    assert tagger.detect_language(text) in SENTENCES
    assert [guess_language(text, usual).code for usual in ("de", "en")] == ["de", "en"]
    assert not guess_language(text).is_plain


def test_a_preface_does_not_decide_and_a_mixture_is_not_plain():
    assert tagger.detect_language(SENTENCES["en"] * 50 + SENTENCES["de"] * 900) == "de"
    assert not guess_language(SENTENCES["en"] * 50 + SENTENCES["ru"] * 50).is_plain


def test_addresses_say_nothing_of_the_language():
    text = "请看https://example.org/the/latest/news/of/the/world或者写信给somebody@example.org"
    assert tagger.detect_language(text) == "zh"


def test_english_is_never_plainly_another_language(ud):
    texts = [" ".join(words) for words, _ in tagger.read_corpus(ud("en_ewt-ud-dev"))]
    assert {guess.code for guess in map(guess_language, texts) if guess.is_plain} == {"en"}
