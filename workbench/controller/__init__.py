"""Internal. Undo, background jobs, selection and signals: Qt, but no widgets."""
