"""The embedding model: finding it, fetching it once, and running it."""

import contextlib
import functools
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hardwon.workspace import places
from hardwon.workspace.optional import lacking
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.settings import user_settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_PINNED = {DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}  # the revision that the figures were measured on
_WEIGHT_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_MAX_TOKENS = 192
_RETRY_SECONDS = 600
_QUICK_FAILURE_SECONDS = 2
_OFF = ("off", "0", "false", "no", "none")


class Embedder:
    def __init__(self, name: str, weights: Path, tokenizer_file: Path) -> None:
        import onnxruntime
        import tokenizers

        self.name = f"{name}:{weights.stat().st_size}"
        tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer_file))
        tokenizer.truncation, tokenizer.padding = tokenizers.Truncation(max_length=_MAX_TOKENS), None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One unit vector per text. Each runs alone: in a batch, a quantized model lets neighbours affect it."""
        import numpy as np

        if len(texts) < 4:
            return np.array([self._one(text) for text in texts], dtype=np.float32)
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            return np.array(list(pool.map(self._one, texts)), dtype=np.float32)

    def _one(self, text: str) -> "NDArray[np.float32]":
        import numpy as np

        whole = text[: 20 * _MAX_TOKENS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(whole).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        vector: NDArray[np.float32] = output.mean(axis=0) if output.ndim == 2 else output
        return vector / max(float(np.linalg.norm(vector)), 1e-9)


def model_name() -> str:
    """The model that this user chose, by name or folder. Empty when embeddings are off."""
    chosen = os.environ.get("HARDWON_EMBEDDINGS", "")
    if chosen.lower() in ("", "on", "1", "true", "yes"):
        chosen = str(user_settings("embeddings").get("model", DEFAULT_MODEL))
    return "" if chosen.lower() in _OFF else chosen


def is_downloaded(name: str) -> bool:
    try:
        return _on_disk(name) is not None
    except FileNotFoundError:
        return False


def load_embedder(reporter: Reporter, *, download: bool = True) -> Embedder | None:
    """The model, or None if it is off or cannot be had. Only its very first use contacts the network."""
    name = model_name()
    if not name:
        return None
    if lack := lacking("onnxruntime"):
        if download:  # as for a failed download, only a caller who waits for the model is told
            reporter.note(f"{lack}. HARDWON_EMBEDDINGS=off hides this note.")
        return None
    try:
        files = _on_disk(name) or (_download(name, reporter) if download else None)
        return _start(name, *files) if files else None
    except Exception as error:  # the hub, the runtime and the tokenizer each raise kinds of their own
        cause = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        reporter.note(f"searching by words alone, without the embedding model {name}: {cause}")
        return None


_start = functools.cache(Embedder)


def _on_disk(name: str) -> tuple[Path, Path] | None:
    """Looks in the hub's cache by its documented layout, because importing its client takes longer than a recall."""
    folder = Path(name).expanduser()
    if folder.is_absolute():  # never a relative one, which a cloned repository could supply
        found = _files_in(folder)
        if not found:
            raise FileNotFoundError(f"the folder has no {_TOKENIZER} and model.onnx")
        return found
    cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    hub = os.environ.get("HF_HUB_CACHE") or Path(os.environ.get("HF_HOME") or f"{cache}/huggingface") / "hub"
    snapshots = Path(hub).expanduser().glob(f"models--{name.replace('/', '--')}/snapshots/*")
    return next(
        filter(None, map(_files_in, sorted(snapshots, key=lambda each: (each.name != _PINNED.get(name), each)))), None
    )


def _files_in(folder: Path) -> tuple[Path, Path] | None:
    weights = next((folder / name for name in _WEIGHT_FILES if (folder / name).is_file()), None)
    return (weights, folder / _TOKENIZER) if weights and (folder / _TOKENIZER).is_file() else None


def _download(name: str, reporter: Reporter) -> tuple[Path, Path] | None:
    """A failure is told once in ten minutes. Until then it is tried again only if it was quick, as when offline."""
    failed, is_told = places.cache_home() / f"no-{name.replace('/', '--')}", False
    with contextlib.suppress(OSError):
        is_told = time.time() - failed.stat().st_mtime < _RETRY_SECONDS
        if is_told and failed.read_bytes() == b"slow":
            return None
    import huggingface_hub as hub

    hub.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    started = time.monotonic()
    try:
        revision, weights = _published_weights(name)
        reporter.note(f"downloading the embedding model {name}, once (HARDWON_EMBEDDINGS=off does without)")
        model, tokenizer = (hub.hf_hub_download(name, file, revision=revision) for file in (weights, _TOKENIZER))
        return Path(str(model)), Path(str(tokenizer))
    except Exception:
        is_slow = time.monotonic() - started > _QUICK_FAILURE_SECONDS
        if is_slow or not is_told:
            with contextlib.suppress(OSError):
                failed.parent.mkdir(parents=True, exist_ok=True)
                failed.write_bytes(b"slow" if is_slow else b"quick")
        if is_told:
            return None
        raise


def _published_weights(name: str) -> tuple[str, str]:
    """The revision and file to fetch. A mirror may serve only `main`.

    Asking first fails fast with no network, where a download would retry for half a minute.
    """
    import huggingface_hub as hub

    for revision in filter(None, (_PINNED.get(name), "main")):
        for file in _WEIGHT_FILES:
            try:
                hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision), timeout=10)
            except hub.errors.EntryNotFoundError:
                continue
            except hub.errors.HfHubHTTPError:
                if revision == "main":
                    raise
                break
            return revision, file
    raise FileNotFoundError("it has no ONNX weights")
