"""Pretrained models, by their names on the Hugging Face hub or from folders: the `models` extra.

Nothing heavy is imported, and nothing is downloaded, until a `Model` is made. Code that comes with
a model is never run.
"""

import gc
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.core.extras import import_extra
from orepipe.miners.text.dictionary import is_english
from orepipe.miners.text.inference import for_cpu
from orepipe.miners.text.japanese import is_japanese

_LANGUAGES = {"en": "English", "ja": "Japanese"}
# So many texts decide the language.
_SAMPLE = 500
_JAPANESE_SAMPLE = "この会社は東京に本社を置いている"


class Model:
    """Making one finds the model, which is quick. Its weights come when it is loaded.

    `version` differs between any two models that may answer differently.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        hub = import_extra("huggingface_hub", "models")
        if os.path.isdir(name):
            files = sorted(filter(Path.is_file, Path(name).rglob("*")))
            stamps = [(file.name, file.stat().st_size, file.stat().st_ctime_ns) for file in files]
            self.version = blake2b(repr(stamps).encode(), digest_size=16).hexdigest()
        else:
            with self._fetching():
                # The hub's cache has a folder for each commit.
                self.version = Path(hub.hf_hub_download(name, "config.json")).parent.name

    def embedder(self) -> Any:
        return for_cpu(self._load("sentence_transformers", "SentenceTransformer", device="cpu"))

    def encoder(self, layers: int) -> Any:
        """The network up to that layer."""
        options = {"num_hidden_layers": layers, "add_pooling_layer": False}
        return for_cpu(self._load("transformers", "AutoModel.from_pretrained", **options))

    def config(self) -> Any:
        return self._load("transformers", "AutoConfig.from_pretrained")

    def tokenizer(self) -> Any:
        return self._load("transformers", "AutoTokenizer.from_pretrained")

    def classifier(self) -> Any:
        loader = "AutoModelForSequenceClassification.from_pretrained"
        return for_cpu(self._load("transformers", loader))

    def check_language(self, texts: Iterable[str], fix: str) -> None:
        """Fail unless the model knows the language of most of these texts or words."""
        language, known = language_of(list(islice(texts, _SAMPLE))), self._languages()
        if not known:
            # With no card to say so, a vocabulary that spells out Japanese shows that it is alien.
            pieces = self.tokenizer().tokenize(_JAPANESE_SAMPLE) if language == "ja" else ()
            knows = len(pieces) < len(_JAPANESE_SAMPLE) - 2
        else:
            knows = "multilingual" in known or (
                language in known if language else bool(known - _LANGUAGES.keys())
            )
        if not knows:
            named = _LANGUAGES.get(language or "", "the language of this text")
            raise OrepipeError(f"the model {self.name!r} does not know {named}", fix)

    def _languages(self) -> set[str]:
        """Those on the model's card, if it has one."""
        hub = import_extra("huggingface_hub", "models")
        card = Path(self.name, "README.md") if os.path.isdir(self.name) else self.name
        try:
            with self._fetching():
                listed = hub.ModelCard.load(card).data.get("language") or []
        except OrepipeError:
            return set()
        return {str(each).lower() for each in ([listed] if isinstance(listed, str) else listed)}

    def _load(self, library: str, loader: str, **options: Any) -> Any:
        # The imports make many objects, and searching them for garbage adds a quarter.
        collects = gc.isenabled()
        gc.disable()
        try:
            import_extra("torch", "models")
            import_extra("transformers.utils.logging", "models").disable_progress_bar()
            load = attrgetter(loader)(import_extra(library, "models"))
            with self._fetching():
                return load(self.name, trust_remote_code=False, **options)
        finally:
            if collects:
                gc.enable()

    @contextmanager
    def _fetching(self) -> Iterator[None]:
        """The libraries' own logs and bars are kept off stderr."""
        import_extra("huggingface_hub.utils", "models").disable_progress_bars()
        before = logging.root.manager.disable
        logging.disable(logging.ERROR)
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # the hub's client, HTTP and each file format have their own
            reason = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
            if "trust_remote_code" in str(error):
                reason = "it needs code of its own, which orepipe never runs"
            raise OrepipeError(
                f"the model {self.name!r} cannot be had ({reason})",
                "give the name of a model on the Hugging Face hub, or a folder that holds one",
            ) from None
        finally:
            logging.disable(before)


def language_of(texts: list[str]) -> str | None:
    """Either "en" or "ja", or None for any other language.

    >>> [language_of([text]) for text in ("Ito lives here.", "犬が走る", "Ito wohnt jetzt hier.")]
    ['en', 'ja', None]
    """
    if 2 * sum(map(is_japanese, texts)) > len(texts):
        return "ja"
    # Words with a capital are mostly names, which belong to no language.
    words = [w for text in texts for w in text.split() if w.isalpha() and not w[0].isupper()]
    return "en" if 3 * sum(map(is_english, words)) >= 2 * len(words) else None
