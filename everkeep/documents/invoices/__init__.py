"""E-invoices in XML: UBL and CII, which XRechnung, Peppol, Factur-X and ZUGFeRD build on."""
