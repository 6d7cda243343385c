"""Tying a run to its checkpoint."""

import numpy as np
import torch

from sentlab.saving.checkpoint import Checkpoint
from sentlab.saving.container import digest, to_json
from sentlab.training.fitted import Fitted
from sentlab.training.trainer import Trainer


def resume(checkpoint: Checkpoint, trainer: Trainer, fitted: Fitted) -> None:
    """Bring the trainer to where its checkpoint stands, and have it save after each round."""
    words, vectors = fitted.reader.vocabulary.words, fitted.reader.vectors()
    names = [words, fitted.labels.scale or fitted.labels.classes]
    arrays = {"names": np.frombuffer(to_json(names).encode(), np.uint8)}
    for part, examples in {"train": trainer.train, "dev": trainer.dev}.items():
        for name, array in vars(examples).items() if examples else []:
            # The keys enter the hash, so they stay as the first format had them.
            key = "rises" if name == "parent_offsets" else name
            if array is not None:
                arrays[name if name == "unseen" else f"{part} {key}"] = array
    used = np.empty(0) if vectors is None else vectors.matrix[vectors.rows(words)]
    run = trainer.settings.described() | {
        "data or tokeniser": digest({key: torch.tensor(x) for key, x in arrays.items()}),
        "layers": {name: list(x.shape) for name, x in trainer.network.state_dict().items()},
        "vectors": digest({"vectors": torch.from_numpy(used)}),
    }
    trainer.save = checkpoint.resume(run, trainer)
