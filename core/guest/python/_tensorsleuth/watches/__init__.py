"""What a run follows on request, to answer a question about a finding."""
