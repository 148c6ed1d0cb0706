"""Real vectors for the benchmark of vector search, from Debian's packages."""

import gzip
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

Vectors = NDArray[np.float32]

QUERIES = 1000
MODEL = "Xenova/all-MiniLM-L6-v2"
CACHE = Path(__file__).parent.parent / "build" / "vectors"


@dataclass(frozen=True)
class DataSet:
    name: str
    similarity: str
    rows: Vectors
    queries: Vectors
    """None of them is among the rows."""


def fashion_mnist() -> DataSet:
    """Zalando's 60,000 pictures of clothes (MIT licence), each of 784 pixels."""

    def pictures(part: str) -> Vectors:
        packed = Path(f"/usr/share/datasets/fashion-mnist/{part}-images-idx3-ubyte.gz").read_bytes()
        return np.frombuffer(gzip.decompress(packed), np.uint8, offset=16).reshape(-1, 784).astype(np.float32)

    return DataSet("Fashion-MNIST", "euclidean", pictures("train"), pictures("t10k")[:QUERIES])


def wordnet() -> DataSet:
    """The 117,659 definitions of Princeton's WordNet 3.0, each embedded in 384 dimensions."""
    cached = CACHE / "wordnet.npy"
    if not cached.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(cached, embed(glosses()))
    vectors = np.load(cached)
    return DataSet("WordNet", "cosine", vectors[QUERIES:], vectors[:QUERIES])


def glosses() -> list[str]:
    texts = [
        line.split(" | ", 1)[1].strip()
        for part in ("noun", "verb", "adj", "adv")
        for line in Path(f"/usr/share/wordnet/data.{part}").read_text().splitlines()
        if " | " in line
    ]
    random.Random(1).shuffle(texts)
    return texts


def embed(texts: list[str]) -> Vectors:
    """The mean of each text's token vectors, at unit length. It takes about 8 minutes of CPU."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    tokens = [encoded.ids for encoded in tokenizer.encode_batch(texts)]
    # Texts of one length go together, so none needs padding.
    by_length: dict[int, list[int]] = {}
    for number, ids in enumerate(tokens):
        by_length.setdefault(len(ids), []).append(number)
    vectors = np.zeros((len(texts), 384), np.float32)
    for numbers in by_length.values():
        for start in range(0, len(numbers), 64):
            batch = numbers[start : start + 64]
            words = np.array([tokens[number] for number in batch])
            inputs = {"input_ids": words, "attention_mask": np.ones_like(words), "token_type_ids": words * 0}
            vectors[batch] = model.run(None, inputs)[0].mean(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
