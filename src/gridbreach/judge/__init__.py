"""Online-judge problems: their answers, the reasons for them, and a stress tester for other solutions."""
