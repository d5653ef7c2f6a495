"""The release, which packaging reads too."""

VERSION = "0.2.0"
