"""Errors that a user can put right. The command line prints them without a traceback."""


class TxlibError(Exception):
    """Bad input or a damaged file; the message names the cause and the remedy."""


class DataUnavailable(TxlibError):
    """A public data set is not on this machine and could not be downloaded."""
