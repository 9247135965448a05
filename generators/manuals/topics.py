"""How closely each passage follows on from the one before, by sentence embeddings."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from generators.derive.suite import note
from testbed.errors import InputError

MODEL = "Xenova/all-MiniLM-L6-v2"
SETTING = "HIL_TOPIC_MODEL"
Cohesion = Callable[[Sequence[str]], list[float]]


def cohesion(passages: Sequence[str]) -> list[float]:
    """A number for each pair of neighbours. With no model, they are all the same."""
    measure = _load(os.environ.get(SETTING) or MODEL)
    return measure(passages) if measure else [0.0] * (len(passages) - 1)


@cache
def _load(model: str) -> Cohesion | None:
    if model == "none":
        return None
    try:
        import numpy
        import onnxruntime
        from tokenizers import Tokenizer
    except ModuleNotFoundError:
        note(["long sections are split by paragraph; by topic: pip install 'switch-hil[topics]'"])
        return None
    try:
        tokenizer = Tokenizer.from_file(_file(model, "tokenizer.json"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(_file(model, "onnx/model.onnx"), options)
    except Exception as error:  # Three libraries, with no error in common.
        # Going on by paragraph would change the chunks, and each would be paid for again.
        raise InputError(
            f"cannot load the topic model {model}: {error}\n"
            f"Set {SETTING} to a folder that holds it, or to `none` to split by paragraph."
        ) from None
    tokenizer.no_padding()
    tokenizer.enable_truncation(128)

    def direction(passage: str) -> "numpy.ndarray":
        ids = numpy.array([tokenizer.encode(passage).ids], dtype=numpy.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, given)[0][0].mean(axis=0)
        return numpy.asarray(mean / numpy.linalg.norm(mean))

    # Rounded, so that the last digits of one processor do not move a cut.
    return lambda passages: [round(float(a @ b), 2) for a, b in pairwise(map(direction, passages))]


def _file(model: str, name: str) -> str:
    if Path(model).is_dir():
        return str(Path(model, name))
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, name)
    return cached if isinstance(cached, str) else hf_hub_download(model, name)
