"""From a manual's file to chunks of clean text that know their place. No language model is used."""

from generators.manuals.chunking import Chunk, chunks
from generators.manuals.reading import SUFFIXES, Manual, read_manual
from generators.manuals.selection import Selection, worth_reading

__all__ = ["SUFFIXES", "Chunk", "Manual", "Selection", "chunks", "read_manual", "worth_reading"]
