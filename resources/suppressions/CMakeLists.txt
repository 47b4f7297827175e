add_staged_files(tensorsleuth_suppressions ${TENSORSLEUTH_SHARE_DIR}/suppressions python.supp)
