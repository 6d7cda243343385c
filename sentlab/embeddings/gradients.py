"""The gradients of word2vec's two losses, for blocks of consecutive tokens, worked out by hand.

Each function equals autograd on the loss written pair by pair, and a test proves it. They take

    inputs, outputs  (blocks, length, dim)     each token's two vectors
    pairs            (blocks, length, length)  how much token j counts as a neighbour of token i
    noise            (groups, size, size)      how much token j counts as a noise word for token i

For negative sampling, the same tokens are rearranged into groups. A group's
tokens come from unrelated places in the corpus, and their vectors have already been looked up.
"""

from torch import Tensor


def as_groups(tokens: Tensor, groups: int) -> Tensor:
    """View (blocks, length, ...) as (groups, size, ...): token k joins group k modulo `groups`."""
    return tokens.view(-1, groups, *tokens.shape[2:]).transpose(0, 1)


def skipgram_gradients(
    inputs: Tensor, outputs: Tensor, pairs: Tensor, noise: Tensor
) -> tuple[Tensor, Tensor]:
    """Each token's input vector v predicts its neighbours' output vectors u."""
    errors = (inputs @ outputs.mT).sigmoid_().sub_(1).mul_(pairs)  # the slope of -log σ(u·v)
    to_inputs, to_outputs = errors @ outputs, errors.mT @ inputs

    groups = len(noise)
    inputs, outputs = as_groups(inputs, groups), as_groups(outputs, groups)
    errors = (inputs @ outputs.mT).sigmoid_().mul_(noise)  # the slope of -log σ(-u·v)
    errors.mul_(as_groups(pairs.sum(2, keepdim=True), groups))  # noise for each real pair
    as_groups(to_inputs, groups).add_(errors @ outputs)
    as_groups(to_outputs, groups).add_(errors.mT @ inputs)
    return to_inputs, to_outputs


def cbow_gradients(
    inputs: Tensor, outputs: Tensor, pairs: Tensor, noise: Tensor
) -> tuple[Tensor, Tensor]:
    """The weighted mean of the neighbours' input vectors predicts each token's output vector."""
    groups, totals = len(noise), pairs.sum(2, keepdim=True)
    mean_weights = pairs / totals.clamp(min=1e-9)
    means, outputs = as_groups(mean_weights @ inputs, groups), as_groups(outputs, groups)

    errors = (means @ outputs.mT).sigmoid_()  # real pairs on the diagonal, and noise off it
    real = errors.diagonal(dim1=1, dim2=2) - 1
    errors.mul_(noise).diagonal(dim1=1, dim2=2).add_(real)
    errors.mul_(as_groups(totals.sign(), groups))  # a token with no neighbour predicts nothing
    to_means, to_outputs = (
        grouped.transpose(0, 1).reshape(inputs.shape)
        for grouped in (errors @ outputs, errors.mT @ means)
    )
    return mean_weights.mT @ to_means, to_outputs
