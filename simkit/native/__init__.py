"""All that touches Numba's internals and LLVM. Nothing here knows the game."""
