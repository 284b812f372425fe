"""What `streamcompress` saves between runs."""
