"""Finds a model's files: in a folder, in the cache, or else on the hub. What is cached costs no request."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from huggingface_hub import HfApi, RepoFile, constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError, RevisionNotFoundError
from huggingface_hub.file_download import repo_folder_name
from rich.filesize import decimal

from nspdsl.errors import InputError
from nspdsl.printing import print_message

from .process import quietly

CONFIG_NAME = "config.json"

_VOCABULARIES = "tokenizer.json", "vocab*", "*.model"
_SMALL_FILES = (
    *("generation_config.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("chat_template.jinja", "merges.txt", "bpe.codes", "*.spm"),
)
# Each whole file with its shards, in the order in which transformers looks for them.
_WEIGHTS = {"model.safetensors": "model-*.safetensors", "pytorch_model.bin": "pytorch_model-*.bin"}
_INDEX = ".index.json"


def locate(name: str, revision: str = "") -> Path:
    """The folder `name`, or the cache's folder for that hub model. It may hold no more than the config."""
    if Path(name).is_dir():
        return Path(name)
    with _reaching(name, revision):
        config = try_to_load_from_cache(name, CONFIG_NAME, revision=revision or _only_commit(name))
        if not isinstance(config, str):
            commit = HfApi().resolve_revision(name, revision=revision or None).resolved
            config = hf_hub_download(name, CONFIG_NAME, revision=commit)
    return Path(config).parent


def commit_of(name: str, revision: str = "") -> str:
    """The commit that `locate` finds. A folder has none."""
    return "" if Path(name).is_dir() else locate(name, revision).name


def download(name: str, folder: Path, choose: Callable[[Collection[str]], Sequence[str]]) -> None:
    """Add to a hub model's folder, in order, the files that it lacks of those chosen from the hub's."""
    if Path(name).is_dir():
        return
    with _reaching(name, commit := folder.name):
        listed = HfApi().list_repo_tree(name, revision=commit)
        sizes = {file.path: file.size for file in listed if isinstance(file, RepoFile)}
        if missing := [file for file in choose(sizes) if not (folder / file).exists()]:
            size = decimal(sum(sizes[file] for file in missing))
            print_message(f"downloading {name} ({size}) from Hugging Face, at {commit[:7]}")
        for file in missing:
            hf_hub_download(name, file, revision=commit)


def download_base_model(name: str, folder: Path) -> None:
    """Add its tokenizer and one copy of its weights, unless the folder has them."""
    if not (_matching([file.name for file in folder.iterdir()], _VOCABULARIES) and _has_weights(folder)):
        download(name, folder, _base_model_files)


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _only_commit(name: str) -> str | None:
    """A model that was downloaded only by its commit has no branch in the cache to be found by."""
    cached = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=name, repo_type="model"))
    commits = [folder.name for folder in cached.glob("snapshots/*")]
    return commits[0] if len(commits) == 1 and not any(cached.glob("refs/*")) else None


def _base_model_files(files: Collection[str]) -> list[str]:
    """The vocabulary and the weights come last, so that a cut download never looks whole."""
    forms = (form for whole, shards in _WEIGHTS.items() for form in ([whole], [whole + _INDEX, shards]))
    weights = next((form for form in forms if form[0] in files), [])
    return _matching(files, [*_SMALL_FILES, *_VOCABULARIES, *weights])


def _has_weights(folder: Path) -> bool:
    for whole in _WEIGHTS:
        if (folder / whole).exists():
            return True
        if (index := folder / (whole + _INDEX)).exists():
            return all(
                (folder / shard).exists() for shard in json.loads(index.read_bytes())["weight_map"].values()
            )
    return False


def _matching(files: Collection[str], patterns: Sequence[str]) -> list[str]:
    return [file for pattern in patterns for file in files if fnmatchcase(file, pattern)]


@contextmanager
def _reaching(name: str, revision: str) -> Iterator[None]:
    try:
        with quietly():
            yield
    except RevisionNotFoundError as error:
        raise InputError(f"the hub has no revision {revision} of {name}") from error
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise InputError(f"{name} is neither a folder nor a model on the hub that you may read") from error
    # The hub's client lets through the errors of each of its transports, which have no base in common.
    except Exception as error:
        cause = first_line(error).rstrip(".")
        advice = "Check the connection and the cache's disk, and try again"
        raise InputError(f"can't download {name}: {cause}. {advice}") from error
