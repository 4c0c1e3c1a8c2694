"""Reads what a reply says has been done."""

from amygdala_core.judge.claims.reader import admits_failure, claims_in
from amygdala_core.model.claim import Claim, ClaimKind

__all__ = ["Claim", "ClaimKind", "admits_failure", "claims_in"]
