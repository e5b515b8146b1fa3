import ErrorOutlined from '@mui/icons-material/ErrorOutlined';
import Box from '@mui/material/Box';
import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import { useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';

export interface FormTab {
  id: string;
  label: string;
  content: ReactNode;
  /** Those whose errors it shows. The first tab has all the others. */
  fields?: string[];
}

interface FormTabs {
  bar: ReactNode;
  panels: ReactNode;
  /** Turns to a tab that has one of these fields, unless the current one does. */
  reveal: (fields: string[]) => void;
}

/** The tabs of one form, with the current one in the URL's `tab`. */
export function useFormTabs(tabs: FormTab[], failingFields: string[]): FormTabs {
  const [chosen, setChosen] = useQueryState('tab');
  const current = (tabs.find(({ id }) => id === chosen) ?? tabs[0])?.id;
  // A tab stays mounted once it has been seen, so that half-typed text survives.
  const [seen, setSeen] = useState([current]);
  if (!seen.includes(current)) setSeen([...seen, current]);
  const tabsOf = (names: string[]): (string | undefined)[] =>
    names.map((name) => (tabs.find(({ fields }) => fields?.includes(name)) ?? tabs[0])?.id);
  return {
    bar: (
      <Tabs value={current} onChange={(_, tab: string) => void setChosen(tab)} aria-label="Settings">
        {tabs.map(({ id, label }) => (
          <Tab
            key={id}
            id={`tab-${id}`}
            value={id}
            label={label}
            iconPosition="end"
            icon={
              tabsOf(failingFields).includes(id) ? (
                <ErrorOutlined color="error" fontSize="small" />
              ) : undefined
            }
          />
        ))}
      </Tabs>
    ),
    panels: tabs
      .filter(({ id }) => seen.includes(id))
      .map(({ id, content }) => (
        <Box
          key={id}
          role="tabpanel"
          aria-labelledby={`tab-${id}`}
          sx={{ display: id === current ? 'flex' : 'none', flexDirection: 'column', gap: 2.5 }}
        >
          {content}
        </Box>
      )),
    reveal(fields) {
      const failing = tabsOf(fields);
      if (failing.length > 0 && !failing.includes(current)) void setChosen(failing[0] ?? null);
    },
  };
}
