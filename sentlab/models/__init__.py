"""The sentence encoders: plain `nn.Module`s that know nothing of files or training."""

from sentlab.models.bags import BOW, CBOW, DeepCBOW
from sentlab.models.batches import Batch, SequenceBatch, TreeBatch
from sentlab.models.child_sum import ChildSumTreeLSTM
from sentlab.models.cnn import CNN
from sentlab.models.embedding import WordEmbedding, unseen_words
from sentlab.models.encoder import Encoder
from sentlab.models.heads import ClassificationHead, Head, OrdinalHead, RegressionHead, ValueHead
from sentlab.models.lstm import LSTM, BiLSTM
from sentlab.models.tree_encoder import TreeEncoder, UnorderedTreeEncoder
from sentlab.models.tree_lstm import TreeLSTM

__all__ = [
    "BOW",
    "CBOW",
    "CNN",
    "LSTM",
    "Batch",
    "BiLSTM",
    "ChildSumTreeLSTM",
    "ClassificationHead",
    "DeepCBOW",
    "Encoder",
    "Head",
    "OrdinalHead",
    "RegressionHead",
    "SequenceBatch",
    "TreeBatch",
    "TreeEncoder",
    "TreeLSTM",
    "UnorderedTreeEncoder",
    "ValueHead",
    "WordEmbedding",
    "unseen_words",
]

MODELS: dict[str, type[Encoder]] = {
    "bow": BOW,
    "cbow": CBOW,
    "deep-cbow": DeepCBOW,
    "cnn": CNN,
    "lstm": LSTM,
    "bilstm": BiLSTM,
    "tree-lstm": TreeLSTM,
    "child-sum": ChildSumTreeLSTM,
}
HEADS: dict[str, type[Head]] = {
    "classification": ClassificationHead,
    "regression": RegressionHead,
    "ordinal": OrdinalHead,
    "value": ValueHead,
}
