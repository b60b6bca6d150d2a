"""Why driver_tools.h ended a C simulation early, by the word that it prints after `@stopped`."""

STOPS = {
    "hang": "the core did not return; look for a loop that never ends",
    "abort": "the core was stopped",
    "division": "the core divided by zero",
    "crash": "the core crashed; look for an index outside an array",
}
CUT_SHORT = "the simulation ended before the core returned"  # where it printed no such word
