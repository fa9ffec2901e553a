"""Build models/word-vectors.npz. Needs torch and transformers, and takes a few minutes.

Each word is embedded alone by multilingual MiniLM, then reduced by PCA. The English words are those in SmolLM2's
vocabulary, and the Chinese ones those in MiniLM's. Both vocabularies are in rough order of frequency.
"""

import re
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2
from transformers import AutoModel, AutoTokenizer

from assistant.text import HAN
from assistant.vectors import LONGEST_CHINESE_WORD, TABLE_FILE, key_of

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_VOCABULARY = "HuggingFaceTB/SmolLM2-135M-Instruct"
WIDTH = 128
CLUSTER_COUNTS = (48, 400)
BATCH = 256


def words_of(repository: str, pattern: str) -> dict[str, int]:
    """The vocabulary's words that match, each with its rarity: one step for each tripling of its rank."""
    vocabulary = AutoTokenizer.from_pretrained(repository).get_vocab()
    matches = (re.fullmatch(pattern, token) for token in sorted(vocabulary, key=vocabulary.__getitem__))
    words = dict.fromkeys(match[1].lower() for match in matches if match)
    return {word: min(7, int(np.log(1 + rank / 12) / np.log(3))) for rank, word in enumerate(words)}


def embed(words: list[str]) -> NDArray[np.float32]:
    tokenizer: Any = AutoTokenizer.from_pretrained(ENCODER)
    model = AutoModel.from_pretrained(ENCODER)
    order = np.argsort([len(ids) for ids in tokenizer(words)["input_ids"]], kind="stable")
    vectors = np.empty((len(words), model.config.hidden_size), np.float32)
    for start in range(0, len(words), BATCH):
        rows = order[start : start + BATCH]
        batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
        vectors[rows] = torch.nn.functional.normalize(states.sum(dim=1)).numpy()
    return vectors


def reduce(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """PCA, half whitened so that a few strong directions do not drown the rest."""
    centred = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, -WIDTH:] / variances[-WIDTH:] ** 0.25
    unit: NDArray[np.float32] = reduced / np.linalg.norm(reduced, axis=1, keepdims=True)
    return unit


def main() -> None:
    rarity = words_of(ENGLISH_VOCABULARY, "Ġ([A-Za-z]+)") | words_of(
        ENCODER, f"▁?([{HAN}]{{1,{LONGEST_CHINESE_WORD}}})"
    )
    by_key = dict(sorted((key_of(word), word) for word in rarity))
    words = list(by_key.values())
    vectors = reduce(embed(words))
    clusters = [kmeans2(vectors, count, iter=15, minit="points", seed=0)[1] for count in CLUSTER_COUNTS]
    np.savez(
        TABLE_FILE,
        keys=np.array(list(by_key), np.uint32),
        vectors=np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8),
        clusters=np.stack(clusters, axis=1).astype(np.uint16),
        rarity=np.array([rarity[word] for word in words], np.uint8),
    )
    print(f"{len(words)} words, {TABLE_FILE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
