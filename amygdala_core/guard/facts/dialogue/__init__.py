"""A conversation's words, kept between events, and the policy that weighs them."""
