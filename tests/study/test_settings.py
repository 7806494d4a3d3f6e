import pytest
from crowd import BARE

import earsay


def edit(folder, old, new):
    text = (folder / "study.toml").read_text()
    assert old in text
    (folder / "study.toml").write_text(text.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("budget =", "budgte =", 'Did you mean "budget"'),
        ("headphones =", "headphone =", 'listeners.headphone".*Did you mean "headphones"'),
        ("practice = 4", "practice = -1", "listeners.practice"),
        ('"train"', '"train', "not valid TOML"),
        ("format = 1", "format = 2", "newer Earsay"),
    ],
)
def test_a_mistake_in_the_settings_is_named(new_study, old, new, cause):
    edit(folder := new_study(), old, new)
    with pytest.raises(earsay.EarsayError, match=cause):
        earsay.OpenStudy(folder)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('method = "active"', 'method = "humangan"'),
        ("# rate_naturalness", "rate_naturalness"),
        ("[wording.ja.prompts]", '[wording.ja.prompts]\niy = "え"'),
    ],
)
def test_what_answers_mean_cant_change(new_study, open_room, database, old, new):
    open_room(folder := new_study(**BARE)).work("ann")
    edit(folder, "# thanks", "thanks")
    earsay.OpenStudy(folder, database).close()
    edit(folder, old, new)
    with pytest.raises(earsay.EarsayError, match="alter what the stored answers mean"):
        earsay.OpenStudy(folder, database)


def test_before_anybody_joins_anything_may_change(new_study, open_room):
    open_room(folder := new_study(250, **BARE))
    edit(folder, 'method = "active"', 'method = "humangan"')
    assert open_room(folder).join("ann").trials[0].size == 2
