import pytest

import tagger
from tagger.corpora.corpus import TaggedSentence
from tagger.corpora.other_tagset import Reference, refuse_another_tagset, refuse_mixed_tagsets


def test_sentences_to_learn_from_may_add_a_tag_but_not_a_tagset(sample):
    def check(sentences, **options):
        refuse_another_tagset("new", sentences, Reference.of("old", sample), cure="", **options)

    one_new_tag = [TaggedSentence(["the", "library"], ["ARTICLE", None])] * 30
    check(one_new_tag, may_add_tags=True)
    with pytest.raises(tagger.TaggerError, match=r"new: in another tagset than old.*\(ARTICLE\)"):
        check(one_new_tag)
    renamed = TaggedSentence(sample[0].words, [f"{tag}1" for tag in sample[0].tags])
    with pytest.raises(tagger.TaggerError, match="another tagset"):
        check([renamed], may_add_tags=True)


def test_files_go_together_unless_they_have_hardly_a_tag_in_common(sample):
    def marked(every):
        return [
            TaggedSentence(words, [tag + "-NC" * (i % every == 0) for i, tag in enumerate(tags)])
            for words, tags in sample[:9]
        ]

    refuse_mixed_tagsets({"a": sample, "b": marked(every=2)})
    with pytest.raises(tagger.TaggerError, match="b: in another tagset than a"):
        refuse_mixed_tagsets({"a": sample, "b": marked(every=1)})
