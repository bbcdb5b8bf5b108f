"""Tables and the datasets made from them. This file imports nothing: take names from the modules.

Without NumPy or pandas:

    text.decode(content) -> str                               raises NotText or UnicodeError
    rows.read_rows(content) -> Table(header, rows, titles)    text cells; Row(line, cells)
    rows.TableError                                           .place and .message

With them:

    frames.read_frame(content) -> DataFrame                   typed; raises TableError
    build.build_dataset(task, files, seed, generated=None) -> Dataset
        `files` is the task's folder; `generated` is the CSV that `task.generate` produced.
        Raises AuthorError.
    dataset.Dataset
        .train_csv                           bytes, for the student
        .train_features, .hidden_features    DataFrames with the dtypes of read_csv("train.csv")
        .train_labels, .hidden_labels        Series; None for clustering with no target. In a
                                             clustering or anomaly task both are secret.
        .public                              a mask over the hidden rows
        .sample                              positions of the training rows that the open phase
                                             predicts
        .hash  .columns()  .to_bytes()  Dataset.from_bytes(content)
    packing.pack_frame(frame) -> bytes, packing.unpack_frame(content) -> DataFrame
        Pickle-free, and exact for every dtype that read_csv gives.
    writing.write_csv(frame) -> bytes
    audit.audit_data(task, dataset) -> tuple[Finding, ...]
        The data's half of the audit; `grader.scoring.audit.audit` gives the whole.
    findings.Finding(code, severity, message, place)          .blocks; no heavy import
"""
