"""Files to a `Recording`.

`opening` is the way in. `folder`, `times` and `manifest` find and order the files, `formats` hands
each to its format's module, `columns` keeps the vibration, and `layout` cuts it into snapshots.
"""

from incipient.readers.folder import list_files, order_key
from incipient.readers.opening import channel_numbers, open_file, open_recording
from incipient.readers.rates import UnknownRate

__all__ = [
    "UnknownRate",
    "channel_numbers",
    "list_files",
    "open_file",
    "open_recording",
    "order_key",
]
