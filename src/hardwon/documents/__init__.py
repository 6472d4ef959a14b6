"""The files that hold knowledge: read leniently, edited by splicing, written strictly."""
