"""The Federal Rules of Appellate, Bankruptcy, Civil and Criminal Procedure, and of Evidence."""
