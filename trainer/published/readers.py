"""The papers' text encoders: from rows of token ids to one vector each."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers
from torch import Tensor, nn

from desktop_cir.encoders.towers import loading
from trainer.published.compositor import WIDTH

TOKENS = 32  # in a row. A longer text is read as several, and trained on by its last.
LEAST_USES = 2
PADDING, UNKNOWN = "<pad>", "<unknown>"


class Lstm(nn.Module):
    width = WIDTH

    def __init__(self, words: int) -> None:
        super().__init__()
        self.words, self.dropout = nn.Embedding(words, WIDTH // 2), nn.Dropout(0.2)
        self.lstm = nn.LSTM(WIDTH // 2, WIDTH, batch_first=True)

    def forward(self, ids: Tensor) -> Tensor:
        states, _ = self.lstm(self.dropout(self.words(ids)))
        return torch.as_tensor(states.masked_fill(ids[..., None] == 0, -1).amax(dim=1))


class Pretrained(nn.Module):
    """The mean of the tokens. The papers read the first, which says little until it is tuned."""

    def __init__(self, network: Any, padding: int) -> None:
        super().__init__()
        self.network, self._padding, self.width = network, padding, network.config.hidden_size

    def forward(self, ids: Tensor) -> Tensor:
        is_word = ids != self._padding
        states = self.network(input_ids=ids, attention_mask=is_word.long()).last_hidden_state
        return torch.as_tensor((states * is_word[..., None]).sum(1) / is_word.sum(1, keepdim=True))


def new_lstm(sentences: Sequence[str]) -> tuple[Lstm, tokenizers.Tokenizer]:
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token=UNKNOWN))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    learner = tokenizers.trainers.WordLevelTrainer(
        min_frequency=LEAST_USES, special_tokens=[PADDING, UNKNOWN], show_progress=False
    )
    tokenizer.train_from_iterator(sentences, learner)
    return Lstm(tokenizer.get_vocab_size()), _in_rows(tokenizer, 0)


def load_pretrained(folder: Path) -> tuple[Pretrained, tokenizers.Tokenizer]:
    with loading(folder):
        words: Any = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
        network = transformers.AutoModel.from_pretrained(
            folder, local_files_only=True, dtype=torch.float32
        )
        reader = Pretrained(network, words.pad_token_id)
        return reader, _in_rows(words.backend_tokenizer, words.pad_token_id)


def _in_rows(tokenizer: tokenizers.Tokenizer, padding: int) -> tokenizers.Tokenizer:
    tokenizer.enable_truncation(TOKENS, direction="left")
    tokenizer.enable_padding(length=TOKENS, pad_id=padding)
    tokenizer.encode_special_tokens = True
    return tokenizer
