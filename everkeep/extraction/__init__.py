"""Any file as lines with places: workers, a cache and OCR behind one door, `extractor.Extractor`."""
