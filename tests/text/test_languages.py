"""What other languages need, learnt from small invented corpora."""

import json
from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest

from tagger.corpora.corpus import Corpus, TaggedSentence
from tagger.system.errors import TaggerError
from tagger.text.conventions import Conventions
from tagger.text.learning import learn_conventions
from tagger.text.lists import WordLists, default_lists, read_lists
from tagger.text.tokenizer import Tokenizer
from tagger.training.mending import mended
from tests.text.helpers import as_written, from_tokens, from_written, grouped

LISTS = Path(__file__).parents[2] / "scripts" / "languages"


def tag_of(word):
    return "PRON" if len(word) == 2 else "VERB" if word.endswith(("r", "ndo", "a")) else "NOUN"


def read(lines):
    words, written = zip(*map(as_written, lines), strict=True) if lines else ((), ())
    return words, written, [list(map(tag_of, each)) for each in words]


def learnt(lines, silver=(), **options):
    words, written, tags = read(lines)
    more, more_written, more_tags = read(silver)
    options = {"storable": set(chain(*more)), "lists": WordLists()} | options
    conventions = learn_conventions(
        words, written, tags=tags,
        silver=more, silver_written=more_written, silver_tags=more_tags, **options,
    )  # fmt: skip
    return Tokenizer(conventions, Counter(chain(*words)))


def cut(tokenizer, text, field="words"):
    return " | ".join(grouped(tokenizer.split(text), field))


@pytest.fixture(scope="module")
def italian():
    return learnt(
        [
            "l'|olio dell'=di+l'|oste è nell'=in+l'|orto|, c'|è un'|ape d'|oro",
            "quest'|uva è un po' acida|, cos'|ha l'|isola|? un po' di tutto",
        ]
        * 3
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("dell'avvocato", "di l' avvocato"),
        ("Nell’ufficio", "In l' ufficio"),
        ("anch'io", "anch' io"),
        ("dell'«Eco» dell'800", "di l' « Eco » di l' 800"),
        ("un po', O'Neil", "un po' , O'Neil"),
    ],
)
def test_elision(italian, text, words):
    assert cut(italian, text) == words


STEMS = ["cant", "mir", "llev", "tom", "pint", "lav", "busc", "dej"]
SPANISH = [
    *(f"quiero {stem}ar+{tail} hoy" for stem in STEMS for tail in ("lo", "se", "me")),
    "bailar+lo cerrar+lo soltar+lo guardar+lo borrar+lo quemar+lo pensar+lo",
    *(f"va {stem}ándo{tail}={stem}ando+{tail}" for stem in STEMS[:4] for tail in ("lo", "se")),
    *(f"{word}={parts}" for word, parts in [("tómalo", "toma+lo"), ("míramelo", "mira+me+lo")]),
    *(f"{word}={parts}" for word, parts in [("déjame", "deja+me"), ("lávatelo", "lava+te+lo")]),
    "pásamelo=pasa+me+lo cuéntaselo=cuenta+se+lo toma mira deja lava pasa cuenta da",
    "el pelo suelo cielo modelo abuelo vuelo palo hilo regalo clase frase base enorme informe",
]


@pytest.fixture(scope="module")
def spanish():
    return learnt(SPANISH)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("comprarlo", "comprar lo"),
        ("Dámelo,", "Da me lo ,"),
        ("peinándose.", "peinando se ."),
        ("caramelo", "caramelo"),
    ],
)
def test_pronouns_are_split_off_new_verbs(spanish, text, words):
    assert cut(spanish, text) == words
    assert len(spanish.split(text).multiwords) == (text != words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("-Dámelo", "- Da me lo"),
        ("'comprarlo", "' comprar lo"),
        ("sí,comprarlo", "sí , comprar lo"),
        ("d'amarlo", "d' amar lo"),
        ("d'armarlo", "d' armarlo"),
    ],
)
def test_a_host_starts_after_any_mark_or_proclitic(spanish, text, words):
    conventions = replace(spanish.conventions, proclitics=("d'",), unsplit=("armarlo",))
    assert cut(Tokenizer(conventions, spanish.vocabulary), text) == words


def test_a_verb_that_spells_its_words_gives_each_its_own_span(spanish):
    assert spanish.split("comprarlo dámelo").as_written()[0].words == ["comprar", "lo", "dámelo"]


def test_silver_text_and_a_dictionary_name_the_exceptions(spanish):
    assert cut(spanish, "recantarlo zorpintarlo") == "recantar lo zorpintar lo"
    knowing = learnt(SPANISH, ["un zorpintarlo"] * 2, dictionary=[("recantarlo", "NOUN")])
    assert cut(knowing, "recantarlo zorpintarlo comprarlo") == "recantarlo zorpintarlo comprar lo"


def test_no_word_of_silver_text_is_stored_unless_it_may_be():
    silver = ["un zorpintarlo vino|, zq|. uno"] * 5
    for storable, is_stored in [({"zorpintarlo", "zq"}, True), (set(), False)]:
        stored = json.dumps(learnt(SPANISH, silver, storable=storable).conventions.to_json())
        assert ("zorpintarlo" in stored, "zq." in stored) == (is_stored, is_stored)


def test_a_listed_verb_has_a_tail_unless_it_inflects():
    gold = [f"{stem}ar+{tail}" for stem in STEMS for tail in ("lo", "mi", "ti", "glie+lo")]
    verbs = "porta portalo portami portati portato portata manda mandami tavo"
    verbs += " portaglielo portaglieli portagliele"
    dictionary = [(word, "VERB") for word in verbs.split()]
    dictionary += [(word, "NOUN") for word in ("tavolo", "salami")]
    italian = learnt(gold, ["porta manda"], dictionary=dictionary)
    text = "Mandami portalo portaglielo portati tavolo salami"
    assert cut(italian, text) == "Manda mi porta lo porta glie lo portati tavolo salami"


def test_a_pronoun_inside_a_verb():
    lines = [f"ele {stem}ou-se={stem}ou+se" for stem in STEMS]
    portuguese = learnt([*lines, "o guarda-sol"], lists=read_lists(LISTS / "pt.toml"))
    text = "Dir-lhe-ei, far-se-á, bem-te-vi"
    assert cut(portuguese, text) == "Direi lhe , fará se , bem-te-vi"


def test_silver_tags_show_where_a_contraction_is_one_word():
    gold = [*(f"vi nos=em+os {stem}os" for stem in STEMS * 2), *["ele nos deu"] * 5]
    silver = [f"vi nos=em+os {stem}{end}" for stem in STEMS * 3 for end in ("os", "ou")]
    words, written, tags = read(gold)
    more, more_written, more_tags = read(silver)
    for sentence_tags in more_tags[1::2]:  # These were cut wrongly, and so tagged oddly.
        sentence_tags[1] = "SCONJ"
    conventions = learn_conventions(
        words, written, tags=tags, storable=set(chain(*more)),
        silver=more, silver_written=more_written, silver_tags=more_tags,
    )  # fmt: skip
    text = "vi nos falou, vi nos campos"
    assert cut(Tokenizer(conventions, {}), text) == "vi nos falou , vi em os campos"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ru", "«Где?» — спросил он. — Тут.", "« Где ? » — спросил он . | — Тут ."),
        ("ru", "Стой! - крикнул он. Где? — Тут.", "Стой ! - крикнул он . | Где ? | — Тут ."),
        ("es", "—¿Vienes? —preguntó.", "— ¿ Vienes ? — preguntó ."),
        ("fr", "— Où ? dit Luc.\n\nOù ? ici", "— Où ? dit Luc . | Où ? | ici"),
        ("de", "gut, u. a. wegen i. d. R. mehr", "gut , u. a. wegen i. d. R. mehr"),
        ("de", "in der Gartenstr. 12 hier", "in der Gartenstr. 12 hier"),
        ("de", "das 100. Spiel von 100. Otto", "das 100. Spiel von 100 . | Otto"),
        ("it", "l'ing. Neri e l'on. Bo, l'olio. Va", "l' ing. Neri e l' on. Bo , l' olio . | Va"),
    ],
)
def test_stops_that_end_no_sentence(language, text, expected):
    lines = ["a i l'|olio l'|oste l'|ape"] * 30
    assert cut(learnt(lines, lists=read_lists(LISTS / f"{language}.toml")), text) == expected


def test_older_models_lack_the_later_rules():
    stored = learnt(["a l'|olio l'|oste l'|ape"] * 30, lists=default_lists()).conventions.to_json()
    del stored["has_later_rules"]
    tokenizer = Tokenizer(Conventions.from_json(stored), {"a": 30, "u": 30})
    text = "Why? — he saw u. a. the l'etc. Ann"
    assert cut(tokenizer, text) == "Why ? | — he saw u . | a . the l' etc . | Ann"


def test_pronouns_after_a_hyphen():
    verbs = ["lavou", "sentou", "deitou", "calou"]
    lines = [f"ele {verb}-{tail}={verb}+{tail}" for verb in verbs for tail in ("se", "lo")]
    portuguese = learnt([*lines, "o guarda-sol"])
    text = "levantou-se para comprá-lo, guarda-chuva"
    assert cut(portuguese, text) == "levantou se para comprá lo , guarda-chuva"
    assert cut(portuguese, "-Levantou-se,calou-se.") == "- Levantou se , calou se ."


def test_inversion():
    lines = [
        "parle|-t-il",
        "dors|-tu",
        "sera|-ce",
        "ont|-ils",
        "puis|-je",
        "sait|-on",
        "un arc-en-ciel",
    ]
    french = learnt([*lines, *["rien " * 50 + "fin"] * 100])
    assert cut(french, "demanda-t-il vas-tu Est-ce") == "demanda -t-il vas -tu Est -ce"


def test_a_listed_clitic_that_the_corpus_lacks_is_looked_up_bare():
    french = learnt(["toi et moi"], lists=read_lists(LISTS / "fr.toml"))
    assert cut(french, "lève-toi celle-ci", "keys") == "lève toi celle-ci"


@pytest.mark.parametrize("space", [" ", "\u00a0", "\u202f"])
def test_a_spaced_closing_quote_stays_with_its_sentence(space):
    french = learnt(["il dit : « oui »"])
    text = "Il a dit : « Je pars. » Elle rit : « Non ! »".replace(" »", space + "»")
    assert cut(french, text) == "Il a dit : « Je pars . » | Elle rit : « Non ! »"


def test_groups_of_digits():
    joining = learn_conventions([["1 500", "2 000", "3", "100"]])
    assert Tokenizer(joining, {}).split("25 000, 1990 200 et 7 50").words == (
        ["25 000", ",", "1990", "200", "et", "7", "50"]
    )
    batch = from_tokens("a 5").split("1\u202f025\u202f000 € 25 000")
    assert batch.words == ["1\u202f025\u202f000", "€", "25", "000"]
    assert batch.keys[0] == "1 025 000"


def test_abbreviations_are_found_in_silver_text():
    silver = [
        *(
            f"{n} Mio|. Leute und Hunde|, inkl|. {n} Katzen kamen bzw|. gingen heim"
            for n in "23456789"
        ),
        *(f"Wir sind heute alle {word}|." for word in ["da", "da", "da", "unterwegs"] * 3),
        *["da war noch viel mehr als wir alle dachten"] * 3,
    ]
    german = learnt(["Wir zahlen|."], silver)
    text = "3 Mio. Euro, inkl. Steuern bzw. Zoll sind da. Otto ist unterwegs. Eva"
    assert cut(german, text) == (
        "3 Mio. Euro , inkl. Steuern bzw. Zoll sind da . | Otto ist unterwegs . | Eva"
    )


@pytest.mark.parametrize(
    ("language", "text", "sentences"),
    [
        ("de", "3 Mio. Euro, inkl. Steuern, z. B. Tennis bzw. Squash", 1),
        ("es", "La Sra. Vega vive en EE. UU. desde mayo", 1),
        ("es", "Dijo que no. 20 personas vinieron", 2),
        ("es", "Cayó al mar. 20 personas lo vieron", 2),
        ("fr", "Trop cher, c.-à-d. Nul", 1),
        ("it", "Il dott. Neri cita art. 5", 1),
        ("nl", "Hij slaapt. 's Avonds werkt dhr. Smit", 2),
        ("pt", "A Sra. Lima leu a pág. 5", 1),
        ("ru", "Дом на ул. Мира стоит 3 млн. рублей", 1),
    ],
)
def test_each_language_has_its_own_lists(language, text, sentences):
    tokenizer = learnt(["x"], lists=read_lists(LISTS / f"{language}.toml"))
    assert len(tokenizer.split(text).lengths) == sentences


def test_the_default_lists_are_taken_only_where_the_corpus_bears_them_out():
    english = from_tokens(*["we met him and they met us or her"] * 200)
    spanish = from_tokens(*["me dijo que he visto el mar hoy"] * 200)
    assert english.conventions.lists == default_lists()
    assert cut(english, "See no. 20") == "See no. 20"
    assert cut(spanish, "Dijo que no. 20") == "Dijo que no . | 20"


def test_a_list_with_an_unknown_name_is_refused(tmp_path):
    (path := tmp_path / "xx.toml").write_text('tittles = "dr"')
    with pytest.raises(TaggerError, match=r"no list is named tittles.*titles"):
        read_lists(path)


def test_dutch_forms():
    halves = [f"{half}- en tuinbouw|, 's nachts" for half in ("land", "bos", "wijn", "akker")]
    dutch = learnt(halves)
    assert cut(dutch, "'s-Gravenhage, in- en uitvoer") == "'s-Gravenhage , in- en uitvoer"


def test_what_the_rules_cut_wrongly_is_corrected_by_its_context():
    tokenizer = from_written(*(f"US$ {n} om {n}|h|30 op {n} km|²" for n in range(10, 19)))
    assert cut(tokenizer, "(US$ 7) 8h15, 4 km². m²") == "( US$ 7 ) 8 h 15 , 4 km ² . | m²"


def test_a_hyphen_is_split_by_the_case_and_the_ending_before_it():
    names = [f"{a}{b}|-|Дон" for a in "БВГ" for b in ("ад", "ук", "ен")]
    colours = [f"{a}{b}о-синий{a}" for a in "бвгджзклм" for b in ("ел", "ер", "ин", "ат")]
    russian = learnt(names + colours)
    assert cut(russian, "Анри-Жорж Южно-Уральск") == "Анри - Жорж Южно-Уральск"


def test_stress_marks_and_optional_dots_change_no_key():
    russian = learnt(["всё после"], lists=read_lists(LISTS / "ru.toml"))
    assert cut(russian, "провёл по\u0301сле всё", "keys") == "провел после всё"
    assert cut(russian, "провёл по\u0301сле") == "провёл по\u0301сле"


def test_words_bullet_and_hyphens(plain):
    assert cut(plain, "Buy:\n\uf0b7 figs\n\uf0b7 jam", "keys") == "Buy : | • figs | • jam"
    text = "com\x1fmit\x1f\ntee e\x1email a \x1f b"
    assert plain.split(text).words == ["com\x1fmit\x1f\ntee", "e\x1email", "a", "b"]
    assert cut(plain, text, "keys") == "committee e-mail a b"


def test_silver_text_is_mended_to_have_the_tokens_that_the_model_will_be_given():
    lists = WordLists(links=frozenset(["bzw"]), unsplit=frozenset(["carne"]))
    words, written = as_written("car+ne bzw|. far+ne bzw|.")
    tags = ["NOUN", "PRON", "CCONJ", "PUNCT", "VERB", "PRON", "CCONJ", "PUNCT"]
    silver = Corpus([TaggedSentence(words, tags)], written=[written], columns=[{"upos": tags}])
    result = mended(silver, Corpus([]), learn_conventions([], lists=lists))
    kept = ["NOUN", "CCONJ", "VERB", "PRON", "CCONJ", "PUNCT"]
    assert list(result) == [(["carne", "bzw.", "far", "ne", "bzw", "."], kept)]
    assert list(result.column("upos")[0]) == kept
