"""Each workflow and attempt begins with the context variables as they were after import, and passes on no change."""

import contextvars
import decimal


def isolated(variables: contextvars.Context) -> contextvars.Context:
    copy = variables.copy()
    # The context of decimals is changed in place, so each copy needs its own.
    copy.run(lambda: decimal.setcontext(decimal.getcontext().copy()))
    return copy
