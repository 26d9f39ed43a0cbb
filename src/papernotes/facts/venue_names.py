"""The venues that we know by name."""

SHORT_NAMES = """
    3DV AAAI AAMAS ACCV ACL ACML AISTATS ASPLOS ASRU BMVC CCS CHI CIKM CIDR COLING COLM COLT CoNLL CoRL CSCW
    CVIU CVPR EACL ECAI ECCV ECIR ECML EDBT EMBC EMNLP EuroSys Euro-Par FOCS HPCA HPDC ICASSP ICCV ICDAR ICDE ICDM
    ICIP ICLR ICME ICML ICPR ICRA ICSE IJCAI IJCNLP IJCNN IJCV IJRR Interspeech IPDPS IPMI IROS ISBI ISCA ISMIR ISMRM
    ITSC JAIR JMLR KDD LREC MICCAI MIDL MLSys NAACL NDSS NeurIPS NSDI OSDI PLDI PNAS PODC POPL PPoPP RA-L RSS
    SIGCOMM SIGDIAL SIGGRAPH SIGIR SIGMOD SODA SOSP STOC TACL TASLP TCSVT TKDE TMI TMLR TNNLS TPAMI
    T-RO TVCG UAI UIST VLDB WACV WSDM
    CICC CoNEXT EUSIPCO ICCAD ICFP INFOCOM IPSN ISCAS ISSCC ISSTA JSSC MobiCom MobiSys OOPSLA SenSys SPAA
    UbiComp WASPAA
""".split()
SHORT_NAMES += ["SIGGRAPH Asia", "ACM MM", "USENIX Security", "USENIX ATC"]
# These are also ordinary words, so they count only with a year, or as the whole of a label's value.
AMBIGUOUS_NAMES = "Nature Science Cell WWW IV TIP TOG TRO MM FSE ASE MICRO FAST PODS SC TITS RecSys DAC CGO".split()

OTHER_SPELLINGS = {
    "NeurIPS": ["NIPS"],
    "KDD": ["SIGKDD"],
    "VLDB": ["PVLDB"],
    "ACM MM": ["ACMMM", "ACM-MM", "MM"],
    "RA-L": ["RAL"],
    "T-RO": ["TRO"],
    "TPAMI": ["PAMI", "T-PAMI"],
    "TITS": ["T-ITS"],
    "IPDPS Workshop": ["IPDPSW"],
    "NeurIPS Workshop": ["NeurIPSW", "NIPSW"],
    **{f"{name} Workshop": [f"{name}W"] for name in "AAAI CVPR ECCV ICCV ICLR ICML WACV".split()},
}

JOURNALS = set(
    "CVIU IJCV IJRR JAIR JMLR PNAS RA-L TACL TASLP TCSVT TITS TKDE TMI TMLR TNNLS TPAMI T-RO TVCG"
    " Nature Science Cell TIP TOG".split()
)

LONG_NAMES = {
    "CVPR": "computer vision and pattern recognition",
    "ICCV": "international conference on computer vision(?! (?:theory|systems|and))",
    "ECCV": "european conference on computer vision",
    "ACCV": "asian conference on computer vision",
    "WACV": "winter conference on applications of computer vision",
    "BMVC": "british machine vision conference",
    "NeurIPS": "neural information processing systems",
    "ICML": "international conference on machine learning(?! (?:and|for))",
    "ICLR": "international conference on learning representations",
    "AISTATS": "artificial intelligence and statistics",
    "IJCAI": "international joint conference on artificial intelligence",
    "EMNLP": "empirical methods in natural language processing",
    "NAACL": "north american chapter of the association for computational linguistics",
    "ACL": "annual meeting of the association for computational linguistics",
    "MICCAI": "medical image computing and computer.assisted intervention",
    "ICRA": "international conference on robotics and automation",
    "IROS": "international conference on intelligent robots and systems",
    "CoRL": "conference on robot learning",
    "RSS": "robotics: science and systems",
    "ICASSP": "international conference on acoustics, speech,? and signal processing",
    "PODS": "symposium on principles of database systems",
    "SC": "high performance computing,? networking,? storage,? and analysis",
    "VLDB": "vldb endowment",
    "JMLR": "journal of machine learning research",
}
