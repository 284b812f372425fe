"""Mail, source trees, and the links between them."""
