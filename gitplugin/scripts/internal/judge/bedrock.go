package judge

import (
	"encoding/json"
	"fmt"
)

// message is one turn in Bedrock's Converse API.
type message struct {
	Role    string    `json:"role"`
	Content []content `json:"content"`
}

type content struct {
	Text string `json:"text"`
}

func converseMessages(prompt string) string {
	data, _ := json.Marshal([]message{{"user", []content{{prompt}}}}) // strings always encode
	return string(data)
}

func converseReply(output []byte) (string, error) {
	var response struct {
		Output struct{ Message message }
	}
	if err := json.Unmarshal(output, &response); err != nil {
		return "", fmt.Errorf("aws printed no Converse response: %q", brief(string(output)))
	}
	text := ""
	for _, block := range response.Output.Message.Content {
		text += block.Text
	}
	return text, nil
}
