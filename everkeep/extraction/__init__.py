"""Text extraction: workers, a cache and OCR, all reached through `extractor.Extractor`."""
