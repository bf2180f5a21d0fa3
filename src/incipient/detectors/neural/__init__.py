"""What DIDAD and the networks that it is compared with have in common.

Lightning takes seconds to import, so only the modules that train import it, and only `fit`
imports them.
"""
