"""One bot at each setting of a grid."""
