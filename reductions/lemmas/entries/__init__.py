"""The statements of the two papers, each misprint beside its corrected form."""

ESSAY = "'Computational Complexity of Binary Classification'"


def anthony(place: str) -> str:
    return f"Anthony (2002), {place}"
