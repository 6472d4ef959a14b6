"""Where a repository keeps its glossary, catalog and decisions. The hook runs this, so it imports little."""

import os
import posixpath

from hardwon.documents.usual_places import is_the_teams
from hardwon.workspace.workspace import Workspace

GLOSSARY = "CONCEPTS.md"
CONVENTIONS = ".specture/conventions.md"
SPECTURE_LOGS = "docs/.specture-meta"

_SPECTURE_CATALOG, _OWN_CATALOG = ".specture/docs-index.yml", ".hardwon/docs-index.yml"
_SPECTURE_DECISIONS, _DEFAULT_DECISIONS = ".specture/decisions", "docs/decisions"
_ABOVE_DECISIONS = ("docs", "doc", "docs/architecture", "doc/architecture", "architecture", "documentation", "")
_DECISION_FOLDERS = ("adr", "adrs", "decisions", "decision-records", "architecture-decisions")


def uses_specture(workspace: Workspace) -> bool:
    return os.path.isdir(workspace.root / ".specture")


def glossary_path(workspace: Workspace) -> str:
    """The root's, unless there is none and `docs`, or else just one other folder in the root, has one."""
    if os.path.lexists(f"{workspace.root}/{GLOSSARY}"):
        return GLOSSARY
    having = [name for name in os.listdir(workspace.root) if os.path.isfile(f"{workspace.root}/{name}/{GLOSSARY}")]
    # Where a file system ignores case, a manual's page `concepts.md` is found too.
    folders = [name for name in having if is_the_teams(name) and GLOSSARY in os.listdir(workspace.root / name)]
    folders = ["docs"] if "docs" in folders else folders
    return f"{folders[0]}/{GLOSSARY}" if len(folders) == 1 else GLOSSARY


def catalog_path(workspace: Workspace) -> str:
    """Specture's where its folder exists, unless the only catalog is one made before that folder was."""
    earlier = workspace.exists(_OWN_CATALOG) and not workspace.exists(_SPECTURE_CATALOG)
    return _SPECTURE_CATALOG if uses_specture(workspace) and not earlier else _OWN_CATALOG


def logs_folder(workspace: Workspace) -> str:
    return SPECTURE_LOGS if catalog_path(workspace) == _SPECTURE_CATALOG else ".hardwon/logs"


def decision_folders(workspace: Workspace) -> list[str]:
    """Those that exist, in order of preference. `.adr-dir` is how adr-tools names its own."""
    found = [_SPECTURE_DECISIONS]
    if os.path.isfile(workspace.root / ".adr-dir") and workspace.holds(".adr-dir"):
        found.append(posixpath.normpath(workspace.read(".adr-dir").text.strip().replace("\\", "/") or "doc/adr"))
    for parent in _ABOVE_DECISIONS:
        try:
            names = os.listdir(f"{workspace.root}/{parent}")
        except OSError:
            continue
        found += sorted(posixpath.join(parent, name) for name in names if name.lower() in _DECISION_FOLDERS)
    folders = (folder for folder in dict.fromkeys(found) if folder != "." and not os.path.isabs(folder))
    return [folder for folder in folders if os.path.isdir(workspace.root / folder) and workspace.holds(folder)]


def new_decisions_folder(workspace: Workspace) -> str:
    existing = decision_folders(workspace)
    return existing[0] if existing else _SPECTURE_DECISIONS if uses_specture(workspace) else _DEFAULT_DECISIONS
