"""Pictures and OCR."""
