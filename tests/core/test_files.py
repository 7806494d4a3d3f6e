import json

import numpy as np
import pytest
import safetensors.numpy

import earsay
from earsay.core.files import new_folder
from earsay.core.modelfile import ModelFile
from earsay.space.envelope import BUILT_IN


def test_a_failed_folder_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / "out") as draft:
        (draft / "half").write_text("written")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_a_folder_with_contents_is_kept(tmp_path):
    (tmp_path / "precious").write_text("data")
    with pytest.raises(earsay.EarsayError, match="already exists"), new_folder(tmp_path):
        pass
    assert (tmp_path / "precious").read_text() == "data"


def test_a_model_is_replaced_only_when_asked(tmp_path):
    first, second = (ModelFile("x", {"a": np.full(2, value)}) for value in (1.0, 2.0))
    first.write(path := tmp_path / "model")
    first.write(path)
    with pytest.raises(earsay.EarsayError, match="--overwrite"):
        second.write(path)
    assert ModelFile.read(path).arrays["a"][0] == 1
    second.write(path, overwrite=True)
    assert ModelFile.read(path).arrays["a"][0] == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (BUILT_IN.read_bytes()[:-100], "cut short"),
        (safetensors.numpy.save({"a": np.ones(1)}), "not one of Earsay's"),
        (safetensors.numpy.save({}, {"earsay": json.dumps({"version": 99})}), "newer Earsay"),
    ],
    ids=["empty", "truncated", "foreign", "newer"],
)
def test_an_unusable_model_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(earsay.EarsayError, match=cause):
        earsay.load(tmp_path / "model")
