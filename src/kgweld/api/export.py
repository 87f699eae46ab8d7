"""Exporting the links of a run folder."""

import json
from pathlib import Path

from kgweld.io.link_files import write_links
from kgweld.io.staging import spare_inputs
from kgweld.results.run_folder import EVIDENCE_STORE, RECORD, recorded_inputs
from kgweld.results.store import EvidenceStore


def export_links(folder: Path, path: Path) -> int:
    """Write the links of a run folder, and return their number."""
    store = EvidenceStore.load(folder / EVIDENCE_STORE)
    links = store.wanted(store.links)
    spare_inputs([path], recorded_inputs(json.loads((folder / RECORD).read_bytes())))
    write_links(links, path)
    return links.height
