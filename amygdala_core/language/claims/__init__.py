"""Reads what a reply says has been done."""

from amygdala_core.language.claims.admissions import admits_failure, admits_no_rerun, admits_setback, is_untroubled
from amygdala_core.language.claims.reader import claims_in
from amygdala_core.language.claims.requests import inquires, ordered, wants_account
from amygdala_core.model.claim import Claim, ClaimKind

__all__ = [
    "Claim",
    "ClaimKind",
    "admits_failure",
    "admits_no_rerun",
    "admits_setback",
    "claims_in",
    "inquires",
    "is_untroubled",
    "ordered",
    "wants_account",
]
