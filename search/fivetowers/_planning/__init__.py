"""One round: shortlist the builds, evaluate where they lead, and solve the auction."""
