"""Names as vectors, from a model that the user chooses."""

from os import PathLike, fspath
from typing import Any, Protocol

import numpy as np
import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.kernels import Floats
from kgweld.runtime.extras import require


class Encoder(Protocol):
    def encode(self, texts: list[str], /) -> Any:
        """An array with one row for each text."""


type EncoderChoice = str | PathLike[str] | Encoder


def encoder_name(choice: EncoderChoice) -> str:
    return fspath(choice) if isinstance(choice, str | PathLike) else type(choice).__name__


def load_encoder(choice: EncoderChoice) -> Encoder:
    """A name that is no folder is looked up on the Hugging Face hub."""
    if not isinstance(choice, str | PathLike):
        if not hasattr(choice, "encode"):
            raise InputError(f"{choice!r} is no encoder", "Give an object with a method encode.")
        return choice
    require("encoder", "An encoder")
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(fspath(choice), device="cpu")
    except (OSError, ValueError) as error:
        raise InputError(
            f"The encoder cannot be loaded ({str(error).splitlines()[0]})",
            "Give the folder or the hub name of a sentence-transformers model.",
            fspath(choice),
        ) from error


def encode_names(encoder: Encoder, names: tuple[pl.Series, pl.Series]) -> tuple[Floats, Floats]:
    """A unit vector for each entity, or zeros if it has no name."""
    both = pl.concat(names)
    distinct = both.drop_nulls().unique().sort()
    vectors = np.zeros((0, 1), np.float32)
    if len(distinct):
        vectors = np.asarray(encoder.encode(distinct.to_list()), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(distinct) or not np.isfinite(vectors).all():
        raise InputError(
            f"The encoder did not give {len(distinct):,} rows of finite numbers",
            "Make encode return one such row for each text.",
        )
    vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)
    encoded = np.pad(vectors, ((1, 0), (0, 0)))[both.rank("dense").fill_null(0).to_numpy()]
    return encoded[: len(names[0])], encoded[len(names[0]) :]
